      SUBROUTINE PRODCT(N, LDA, B, A)
      IMPLICIT DOUBLE PRECISION (A-H, O-Z)
      DIMENSION A(LDA,*), B(LDA,*)
      DO 20 J = 1, N
         DO 10 I = 1, N
            A(I,J) = DOT(N, B(1,I), B(1,J))
   10    CONTINUE
         A(J,J) = A(J,J) + 1
   20 CONTINUE
      END
